"""Question files for tests, with their answers worked out here and not by the engine."""

from fractions import Fraction

UPDATE = """\
slug: one-update
title: One update on a squared error
topics: [update-rule]
parameters:
  w0: {from: 0.5, to: 3, step: 0.5}
  x: {from: 2, to: 6}
  y: {from: 1, to: 9}
  eta: [0.01, 0.02, 0.05]
require: ["w0*x != y"]
loss: "1/2*(w*x - y)^2"
weights: {w: w0}
optimizer: {name: gd, lr: eta}
prompt: |
  A model predicts $wx$. It sees $x = {{ x }}$, $y = {{ y }}$, and starts at $w = {{ w0 }}$.
parts:
  - {name: grad, ask: gradient}
  - {name: next, ask: update, decimals: 3}
"""

CHOICE = """\
slug: which-way
title: Which way descent moves
topics: [misconceptions]
prompt: Which way does gradient descent move a weight?
parts:
  - name: way
    ask: choice
    options:
      - {id: right, text: Against the gradient, correct: true, why: That is where the loss falls.}
      - {id: uphill, text: Along the gradient, correct: false, why: That is where the loss rises.}
      - {id: zero, text: Towards zero, correct: false, why: Only if the minimum is there.}
"""

EXPLAIN = """\
slug: why-squares
title: Why squares
prompt: Why is the error squared?
parts:
  - {name: why, ask: text, rubric: [Errors can't cancel, It is smooth]}
"""


def product(answer="a*b"):
    """Asks for a times b. Another `answer` makes it a question with a wrong key."""
    return f"""\
slug: product
title: A product
parameters:
  a: {{from: 3, to: 40}}
  b: {{from: 3, to: 40}}
prompt: What is ${{{{ a }}}} \\times {{{{ b }}}}$?
parts:
  - {{name: p, ask: number, answer: "{answer}"}}
"""


def update_answers(parameters, sign=-1):
    """The right answers to UPDATE, or with `sign=1` those of a student who adds the step."""
    w, x, y, eta = (Fraction(parameters[name]) for name in ("w0", "x", "y", "eta"))
    return {"grad.w": "x(wx-y)", "next.w": str(w + sign * eta * (w * x - y) * x)}
