project('consumer', 'c')

generator = find_program('cuda-dyn')
pair = custom_target('cuda_dyn', output: ['cuda_dyn.h', 'cuda_dyn.c'], depfile: 'cuda_dyn.d',
  command: [generator, 'generate', '--libs', 'cuda', '--toolkit', get_option('toolkit'),
            '-o', '@OUTDIR@', '--depfile', '@DEPFILE@'])
cuda = declare_dependency(sources: pair,
  compile_args: ['-isystem', get_option('toolkit') / 'include'],
  dependencies: [dependency('dl', required: false), dependency('threads')])

executable('app', '../app.c', dependencies: cuda)
