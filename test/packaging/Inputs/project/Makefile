CXXFLAGS = -std=c++20 -Werror -save-temps $(shell pkg-config --cflags fermata)
CXXFLAGS += -Xclang=-mllvm -Xclang=-fermata-report -Xclang=-mllvm -Xclang=-fermata-verify

app: main.o storage/storage.o dependency/dependency.o checksum.o answer.o
	$(CXX) $(CXXFLAGS) $^ -o $@

# Make would take the main.s of -save-temps for the source.
%.o: %.cpp
	$(CXX) $(CXXFLAGS) -c $< -o $@
