scevd_sources(outline_sources .)
add_library(scevd_outline STATIC ${outline_sources})
