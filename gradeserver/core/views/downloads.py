from io import BytesIO

from django.http import FileResponse


def download(name: str, content: bytes, content_type: str | None = None) -> FileResponse:
    """A file for the browser to save. Without a type, its name decides."""
    return FileResponse(BytesIO(content), as_attachment=True, filename=name, content_type=content_type)
