slug: absolute-error-step
title: Descending an absolute error
topics: [gradient, loss]
difficulty: medium
parameters:
  x: {from: 2, to: 7}
  y: {from: 3, to: 20}
  w0: {from: 1, to: 5}
  eta: [0.02, 0.05, 0.1]
require: ["abs(w0*x - y) > 1"]
loss: abs(w*x - y)
weights: {w: w0}
optimizer: {name: gd, lr: eta}
prompt: |
  With an absolute error, the size of the gradient doesn't depend on how wrong the prediction is.
  The example is $x = {{ x }}$, $y = {{ y }}$.
parts:
  - {name: g, ask: slope}
  - {name: next, ask: update}
