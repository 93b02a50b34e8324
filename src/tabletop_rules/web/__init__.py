"""The server and the page behind `tabletop serve`. The server draws all the HTML."""
