project('ways_to_link', 'c')
executable('by_dependency', 'runtime.c', dependencies: dependency('cuda', modules: ['cudart']))
