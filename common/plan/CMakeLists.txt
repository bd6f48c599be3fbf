add_library(ferry_plan STATIC machine.c plan.c request.c visibility.c words.c)
ferry_headers(ferry_plan PUBLIC machine.h plan.h request.h routes.h visibility.h words.h)
target_include_directories(ferry_plan PUBLIC include)
target_link_libraries(ferry_plan PUBLIC ferry_text)
