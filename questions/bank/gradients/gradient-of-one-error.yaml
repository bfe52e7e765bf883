slug: gradient-of-one-error
title: The gradient for one example
topics: [gradient, chain-rule]
difficulty: easy
parameters:
  x: {from: 2, to: 9}
  y: {from: 1, to: 20}
  w0: {from: 0.5, to: 4, step: 0.5}
loss: 1/2*(w*x - y)^2
weights: {w: w0}
prompt: A model predicts $wx$. It sees one example, $x = {{ x }}$ with target $y = {{ y }}$.
parts:
  - {name: grad, ask: gradient}
  - {name: value, ask: slope}
