// Names and a path that mean something to JSON, HTML, assemblers or terminals.

#include "../../support/test_support.h"

struct script {};

#line 1 "a \"b\" \\c\td\033[31m <!--<script></script><img src=x> é \377.cpp"
template <class> BasicSteps<> f() { co_await std::suspend_always{}; }
template BasicSteps<> f<script>();
