ferry_add_demo()
