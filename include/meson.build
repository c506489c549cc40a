public_headers = files('simdcompact.h', 'simdcompact_arrow.h')
install_headers(public_headers)
