slug: partial-derivatives
title: Slope and intercept, two partial derivatives
topics: [two-weights, gradient]
difficulty: medium
parameters:
  x: {from: 2, to: 9}
  y: {from: 1, to: 15}
  w0: {from: 1, to: 4}
  b0: {from: -2, to: 3}
loss: (w*x + b - y)^2
weights: {w: w0, b: b0}
prompt: A model predicts $wx + b$. It sees $x = {{ x }}$, $y = {{ y }}$.
parts:
  - {name: grad, ask: gradient}
  - {name: value, ask: slope}
