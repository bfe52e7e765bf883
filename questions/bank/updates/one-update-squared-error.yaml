slug: one-update-squared-error
title: One update, and the new prediction
topics: [update-rule, chain-rule]
difficulty: easy
parameters:
  w0: {from: 0.5, to: 3, step: 0.5}
  x: {from: 2, to: 6}
  y: {from: 1, to: 9}
  eta: [0.01, 0.02, 0.05]
require: ["w0*x != y"]
loss: 1/2*(w*x - y)^2
weights: {w: w0}
optimizer: {name: gd, lr: eta}
prompt: A model predicts $wx$. It sees $x = {{ x }}$, $y = {{ y }}$, and starts at $w = {{ w0 }}$.
parts:
  - {name: g, ask: slope}
  - {name: next, ask: update, decimals: 3}
  - name: guess
    ask: number
    prompt: "What does the model now predict for this $x$?"
    answer: next.w*x
    label: '$w_1 x$'
    why: 'The prediction is the new weight times $x$.'
