"""Running the app: its data folder, start-up, assets, middleware, backups and system checks."""
