cmake_minimum_required(VERSION 4.4)
project(consumer C)

find_package(simdcompact 1.0 REQUIRED)
add_executable(consumer consumer.c)
target_link_libraries(consumer PRIVATE simdcompact::simdcompact)
