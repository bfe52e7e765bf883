import stat

import requests


def test_with_no_settings_it_serves_safely(embedded):
    embedded.serve("--workers=1")
    assert requests.get(f"{embedded.url}/static/questions/vendor/katex/katex.min.js").ok
    assert requests.get(f"{embedded.url}/readyz").ok
    assert "URLconf" not in requests.get(f"{embedded.url}/nowhere").text  # Django's debug page
    assert requests.get(f"{embedded.url}/login/", headers={"Host": "elsewhere.test"}).status_code == 400
    assert stat.S_IMODE((embedded.home / "secret-key").stat().st_mode) == 0o600

    assert (
        "Choose another with --port"
        in embedded.run("serve", "--port", str(embedded.port), check=False).stderr
    )
    other_key = {"GRADESERVER_SECRET_KEY": "another sample key " * 3}
    assert "secret key differs" in embedded.run("serve", "--port=0", check=False, **other_key).stderr
    embedded.run("adopt_key", **other_key)
    assert requests.get(f"{embedded.url}/readyz").status_code == 503


def test_a_public_address_is_all_that_a_tls_proxy_needs(embedded):
    embedded.env["GRADESERVER_URL"] = "https://grades.example.test"
    embedded.run("check", "--deploy", "--fail-level=WARNING")
    embedded.serve("--workers=1")

    def login(**headers):
        headers["Host"] = "grades.example.test"
        return requests.get(f"{embedded.url}/login/", headers=headers, allow_redirects=False)

    assert login().cookies.get_dict()
    assert "Secure" in login().headers["Set-Cookie"]
    assert login(**{"X-Forwarded-Proto": "http"}).headers["Location"] == "https://grades.example.test/login/"


def test_a_faulty_setting_is_named(embedded):
    assert (
        "GRADESERVER_URL is 'grades.test'"
        in embedded.run("serve", check=False, GRADESERVER_URL="grades.test").stderr
    )
    assert "DATABASE_URL must" in embedded.run("serve", check=False, DATABASE_URL="mysql://x").stderr
    assert "Set REDIS_URL" in embedded.run("worker", check=False).stderr
