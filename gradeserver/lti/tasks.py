from questions.background import background_task

from . import handshake, passback, turns


@background_task("outgoing")
def call_lms() -> bool:
    return passback.follow_results() | turns.take_turn()


@background_task("bulk")
def prune_launches() -> bool:
    return handshake.prune()
