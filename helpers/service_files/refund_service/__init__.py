"""A refund agent behind a web page. Start it with `python -m refund_service`."""
