slug: terminal-velocity
title: Momentum on a steady slope
topics: [momentum]
difficulty: hard
parameters:
  g: {from: 2, to: 12}
  w0: {from: 5, to: 12}
  eta: [0.05, 0.1, 0.2]
  beta: [0.6, 0.75, 0.8, 0.9]
gradient: {w: g}
weights: {w: w0}
optimizer: {name: momentum, lr: eta, beta: beta}
prompt: On a long, straight slope the gradient is the same at every update.
parts:
  - {name: third, ask: update, steps: 3}
  - name: speed
    ask: number
    prompt: The steps grow towards a fixed length. Find it, as a positive number.
    answer: eta*g/(1 - beta)
    hints: [The velocity stops changing when one more update leaves it the same.]
    why: 'The velocity settles where $v = \beta v - \eta g$, so its size is $\eta g/(1 - \beta)$.'
