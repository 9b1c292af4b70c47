"""The archive in a browser. `newsface.web.app.make_app` makes the application."""
