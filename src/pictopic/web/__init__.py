"""The web app, and the REST API that it is built on."""
