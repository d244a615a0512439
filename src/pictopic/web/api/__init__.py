"""The REST API. Each route is a call into the library, like each command."""
