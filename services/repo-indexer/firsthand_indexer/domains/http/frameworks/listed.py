"""The frameworks whose routes are read."""

from . import django, express, fastapi, flask, hono, laravel, net_http

FRAMEWORKS = (
    flask.FRAMEWORK,
    fastapi.FRAMEWORK,
    django.FRAMEWORK,
    express.FRAMEWORK,
    hono.FRAMEWORK,
    net_http.FRAMEWORK,
    laravel.FRAMEWORK,
)
