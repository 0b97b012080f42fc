"""The public pages. Each module's blueprint `routes` is registered with the application."""
