slug: fault-flipped-sign
title: "A faulty loop: the loss climbs"
topics: [debugging, update-rule]
difficulty: easy
parameters:
  x: {from: 2, to: 5}
  y: {from: 6, to: 20}
  w0: [0, 0.5, 1]
  eta: [0.01, 0.02]
prompt: |
  This loop should minimise $(wx - y)^2$.

  ```python
  w, x, y = {{ w0 }}, {{ x }}, {{ y }}
  for step in range(100):
      error = w * x - y
      grad = 2 * error * x
      w = w + {{ eta }} * grad
  ```
parts:
  - name: first
    ask: number
    prompt: "As it is written, what is `w` after one pass?"
    answer: w0 + eta*2*(w0*x - y)*x
    label: '$w$'
    why: 'The loop finds the gradient $2(wx - y)x$ correctly, and then adds the step.'
  - name: fix
    ask: choice
    prompt: Which change mends it?
    options:
      - {id: sign, text: "Subtract the step from `w`.", correct: true, why: Adding it moves uphill.}
      - {id: factor, text: "Remove `* x` from `grad`.", correct: false, why: "The chain rule needs that factor."}
      - {id: rate, text: Halve the learning rate., correct: false, why: "It would still climb, only more slowly."}
      - {id: square, text: "Square `error` in `grad`.", correct: false, why: "The square belongs to the loss, not its gradient."}
