slug: one-step-down-a-bowl
title: One step down a bowl
topics: [update-rule]
difficulty: easy
parameters:
  a: {from: 2, to: 4}
  c: {from: 1, to: 8}
  k: {from: 1, to: 5}
  w0: {from: -2, to: 12}
  eta: [0.02, 0.05, 0.1]
require: ["abs(w0 - c) >= 2", "abs(w0 - c) <= 6"]
loss: a*(w - c)^2 + k
weights: {w: w0}
optimizer: {name: gd, lr: eta}
prompt: Take one step of gradient descent, and see what it does to the loss.
parts:
  - {name: next, ask: update}
  - name: after
    ask: number
    prompt: Find the loss at the new weight.
    answer: L(next.w)
    label: '$L(w_1)$'
