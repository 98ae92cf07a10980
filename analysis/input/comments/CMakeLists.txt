add_library(scevd_comments STATIC fact_comments.cpp)
