generate_pages = [python, '-B', files('generate.py'), public_headers]
pages = run_command(generate_pages, check: true).stdout().split()

page_directories = []
foreach page : pages
  page_directories += get_option('mandir') / 'man' + page.split('.')[1]
endforeach

custom_target(
  'man-pages',
  output: pages,
  command: [generate_pages, '--version', meson.project_version(), '--output', '@OUTDIR@'],
  depend_files: ['header.py', '../../CHANGELOG.md'],
  install: true,
  install_dir: page_directories,
  install_tag: 'man',
)
