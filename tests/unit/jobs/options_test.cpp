#include "epitome/jobs/options.hpp"

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "epitome/jobs/median_job.hpp"
#include "epitome/jobs/score_job.hpp"
#include "epitome/jobs/split_job.hpp"
#include "support/catch.hpp"

using namespace epitome;

namespace {

void type_in(Option const& option, std::string_view text) {
    option.set(option.parse(text));
}

}  // namespace

TEST_CASE("an option takes its type and its default from its member") {
    int passes = 4;
    std::optional<double> limit;
    std::vector<std::string> names = {"a", "b"};
    Options const options = {
        {"passes", passes, "How often"}, {"limit", limit, "How long"}, {"names", names, "Which"}};
    CHECK(options[0].description() == "How often (default: 4)");
    CHECK(options[1].description() == "How long");
    CHECK(options[2].default_text() == "a,b");

    type_in(options[0], "010");
    type_in(options[1], "2.5");
    type_in(options[2], "x,,y,");
    CHECK(passes == 10);
    CHECK(limit == 2.5);
    CHECK(names == std::vector<std::string>{"x", "y"});
}

TEST_CASE("a value that its member cannot hold is refused, and nothing is stored") {
    int passes = 4;
    Option const option{"passes", passes, "How often", "N", 1};
    for (auto const* const text :
         {"0", "-1", "1.5", "", "x", "2147483648", "99999999999999999999"}) {
        CHECK_THROWS_WITH(type_in(option, text),
                          ContainsSubstring("--passes takes a whole number from 1 to 2147483647"));
    }
    CHECK(passes == 4);
}

TEST_CASE("only shares may be typed with slashes, colons and percent signs") {
    SplitRequest split;
    type_in(find_option(options_of(split), "parts"), "70%/20:10");
    CHECK(split.options.shares == std::vector<double>{70, 20, 10});
    NamedProblem problem;
    CHECK_THROWS_AS(type_in(find_option(options_of(problem), "weights"), "1/2"), InputError);
}

TEST_CASE("a choice is stored as it is declared, and a slip gets the nearest one") {
    MedianOptions options;
    auto const declared = options_of(options);
    type_in(find_option(declared, "distance"), "Hamming_Both");
    CHECK(options.distance == "hamming-both");
    CHECK_THROWS_WITH(type_in(find_option(declared, "distance"), "kendal"),
                      ContainsSubstring("did you mean 'kendall'"));
}

TEST_CASE("no job has two options of one name, and each takes its own default") {
    SplitRequest split;
    ScoreRequest score;
    MedianRequest median;
    for (auto const& options : {options_of(split) + options_of(split.selection),
                                options_of(score.options) + options_of(score.selection),
                                options_of(median.options) + options_of(median.problem)}) {
        std::set<std::string> names;
        for (auto const& option : options) {
            INFO(option.name);
            CHECK(names.insert(option.name).second);
            if (auto const usual = option.default_text(); !usual.empty()) {
                CHECK_NOTHROW(type_in(option, usual));
            }
        }
    }
}

TEST_CASE("a front end spells a message's options, and leaves a user's text alone") {
    InputError const error({"t.csv", 3},
                           "the cell '--skip-footer' is odd. Give " + mention("skip-footer", "1"));
    CHECK(std::string(error.what()) ==
          "t.csv:3: the cell '--skip-footer' is odd. Give --skip-footer 1");
    CHECK(error.message().worded(as_key) ==
          "t.csv:3: the cell '--skip-footer' is odd. Give 'skip_footer: 1'");
    CHECK(error.location().line == 3);
}
