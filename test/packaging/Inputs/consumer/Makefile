CXXFLAGS = -std=c++20 -Werror -Rpass=fermata -MMD $(shell pkg-config --cflags fermata)

app: main.o
	$(CXX) $< -o $@

-include main.d
