"""Questions that need the kinds of box that the shared ones don't."""

TRACE = """\
slug: line-fit
title: Two updates on a line fit
topics: [tracing, update-rule]
data: {x: [1, 2, 3, 4], y: [12, 19, 31, 40]}
loss: "mean((w*x - y)^2)"
weights: {w: 8}
optimizer: {name: gd, lr: 0.01}
prompt: A line $wx$ is fitted to four points.
parts:
  - name: run
    ask: trace
    steps: 2
    columns: [weights, gradient]
    decimals: 3
    hints: ["The gradient is $15(w - 10.1)$.", "Subtract the rate times the gradient."]
"""
# The gradient is 15(w - 10.1), so w goes from 8 to 8 + 0.315 and then to 8.315 + 0.26775.
TRACE_KEY = {"run.0.grad_w": "-31.5", "run.1.w": "8.315", "run.1.grad_w": "-26.775", "run.2.w": "8.583"}
# The first step is added, and the rest follows from that.
TRACE_SLIP = {"run.0.grad_w": "-31.5", "run.1.w": "7.685", "run.1.grad_w": "-36.225", "run.2.w": "8.047"}

EVERY_BOX = """\
slug: ravine
title: Down a ravine
topics: [ravines]
loss: "w1^2 + 10*w2^2"
weights: {w1: 4, w2: 1}
optimizer: {name: gd, lr: 0.08}
prompt: The loss is far steeper in one direction than in the other.
parts:
  - {name: work, ask: derivation}
  - {name: run, ask: trace, steps: 2}
  - {name: fate, ask: behaviour}
  - name: facts
    ask: choice
    multiple: true
    prompt: Which are true?
    options:
      - {id: convex, text: The loss is convex, correct: true}
      - {id: zigzag, text: "$w_2$ zigzags", correct: true}
      - {id: wells, text: There are two minima, correct: false}
  - {name: why, ask: text, prompt: "Why does it zigzag?", rubric: [The rate is large for the steep direction]}
"""

SLOPE = """\
slug: cubic
title: The slope of a cubic
loss: "theta^3 + theta"
weights: {theta: 1}
prompt: Differentiate it.
parts: [{name: slope, ask: gradient}]
"""
