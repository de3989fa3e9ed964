"""The people of a shared server: accounts, invitations and signing in."""
