"""Every `code` that an error can have. The schema lists them, and a test finds any that is missing here."""

OF_ANY_CALL = """
    invalid bad_json bad_request parse_error bad_token scope permission_denied not_found method_not_allowed
    length_required too_large unsupported_media_type throttled server_error unavailable
"""
REFUSALS = """
    ambiguous archived busy closed extended held_back in_progress in_use key_reused no_fresh_numbers no_goes
    no_sittings no_tries not_open not_practice not_ready not_released not_timed pending practice preparing
    sitting_exam solutions_seen stale too_many tries_remain wrong_state
"""
ERROR_CODES = (*OF_ANY_CALL.split(), *REFUSALS.split())
