slug: tanh-neuron
title: The gradient of a tanh neuron
topics: [backpropagation, chain-rule]
difficulty: hard
parameters:
  x: {from: 2, to: 9}
  b: [-3, -2, -1, 1, 2, 3]
  y: [-0.8, -0.5, -0.2, 0.2, 0.5, 0.8]
loss: 1/2*(tanh(w*x + b) - y)^2
weights: [w]
prompt: |
  A neuron has input $x = {{ x }}$, fixed bias $b = {{ b }}$ and target $y = {{ y }}$.
  The derivative of $\tanh z$ is $1 - \tanh^2 z$.
parts:
  - {name: grad, ask: gradient}
