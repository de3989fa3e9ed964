"""The document being edited, as plain data. Only this package changes one."""
