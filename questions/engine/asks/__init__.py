"""What a part can ask for. To add an ask, write its class and list it here."""

from typing import Any

from questions.engine.asks.ask import Ask
from questions.engine.asks.behaviour import BehaviourAsk
from questions.engine.asks.choice import Choice
from questions.engine.asks.find_rate import FindRate
from questions.engine.asks.formula import FormulaAsk
from questions.engine.asks.gradients import Derivation, Gradient
from questions.engine.asks.limit import Limit
from questions.engine.asks.minimum import Minimum
from questions.engine.asks.number import NumberAsk
from questions.engine.asks.rates import BestRate, MaxRate, Ratio
from questions.engine.asks.steps_needed import StepsNeeded
from questions.engine.asks.text import TextAsk
from questions.engine.asks.trace import Trace
from questions.engine.asks.updates import Loss, Slope, Update

_ASKS: tuple[type[Ask[Any]], ...] = (
    Update,
    Trace,
    Slope,
    Loss,
    Gradient,
    Derivation,
    Minimum,
    Limit,
    BehaviourAsk,
    Ratio,
    MaxRate,
    BestRate,
    StepsNeeded,
    FindRate,
    NumberAsk,
    FormulaAsk,
    Choice,
    TextAsk,
)
ASKS = {ask.code: ask for ask in _ASKS}
