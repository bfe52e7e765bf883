"""What each system, and people, call a class list's columns."""

from collections.abc import Sequence

from grading.courses.people.identity import bare

HEADER_WITHIN = 50  # rows from the top

# Where a file has two headings of one kind, the one that comes first here is read.
HEADINGS = {
    "username": "sisloginid username usernames loginid login netid userid",
    "email": "emailaddress email emailaddresses emails emailid studentemail mail emailadresse "
    "adressedecourriel courriel direcciondecorreo correoelectronico correo",
    "student_id": "sisuserid studentid idnumber orgdefinedid studentnumber studentno rollnumber rollno "
    "registrationnumber regno enrollmentnumber enrolmentnumber matriculationnumber matrikelnummer",
    "id": "id",
    "given_name": "firstname givenname givennames forename forenames first vorname prenom nombre",
    "family_name": "lastname surname familyname last nachname nomdefamille nom apellidos apellido",
    "name": "student fullname studentname name",
    "section": "section group",
    "sections": "sections groups",
    "role": "role roles",
}
IDENTIFYING = ("username", "email", "student_id", "id")


def recognised(cells: Sequence[str]) -> dict[str, int]:
    """The position of each kind of column that this row names."""
    names = [bare(cell) for cell in cells]
    return {
        kind: names.index(found)
        for kind, headings in HEADINGS.items()
        if (found := next((heading for heading in headings.split() if heading in names), None))
    }


def system_of(header: Sequence[str], top_cells: Sequence[str]) -> str:
    """The LMS that wrote this, if it is one whose grade import needs ids of its own."""
    names = set(map(bare, header))
    if "id" in names and (names & {"sisloginid", "sisuserid"} or "pointspossible" in map(bare, top_cells)):
        return "Canvas"
    if names & {"orgdefinedid", "endoflineindicator"}:
        return "Brightspace"
    if "username" in names and names & {"lastaccess", "availability"}:
        return "Blackboard"
    return ""
