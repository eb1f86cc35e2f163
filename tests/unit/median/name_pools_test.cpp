#include <memory>
#include <set>
#include <string>
#include <vector>

#include "core/parallel.hpp"
#include "correspondence/listed_inputs.hpp"
#include "correspondence/name_collector.hpp"
#include "epitome/core/random.hpp"
#include "support/catch.hpp"

using namespace epitome;

namespace {

/// Names of any length, which differ in one or two bytes anywhere. The first have one stem.
std::vector<std::string> close_names(std::string const& stem, Random& random) {
    std::vector<std::string> names(5000);
    for (std::size_t i = 0; i < names.size(); ++i) {
        std::string rest(random.below(16), '\0');
        for (int change = 0; change < 2 && !rest.empty(); ++change) {
            rest[random.below(rest.size())] = "01x\xFF"[random.below(4)];
        }
        names[i] = (i < 2500 || i % 3 > 0 ? stem : stem.substr(i % 2 * stem.size() / 2)) + rest;
    }
    return names;
}

}  // namespace

TEST_CASE("lists keep their names through pools that threads share") {
    Random random(1);
    auto const new_pools = [] {
        return detail::NamePools{std::make_shared<detail::NameCollector>(),
                                 std::make_shared<detail::NameCollector>()};
    };
    for (std::string const stem : {"", "s:", "http://example.org/a#"}) {
        std::vector<std::vector<std::string>> names;
        std::vector<NamedInput> inputs(5);
        auto const pools = new_pools();
        for (std::size_t k = 0; k < inputs.size(); ++k) {
            names.push_back(close_names(stem, random));
            // One list has pools of its own, and one has none.
            std::get<PairList>(inputs[k].content)
                .share_names(k == 1   ? new_pools()
                             : k == 2 ? detail::NamePools()
                                      : pools);
        }
        parallel_for(inputs.size(), {.threads = 3}, [&](std::size_t k, int) {
            for (auto const& name : names[k]) {
                std::get<PairList>(inputs[k].content).add({name, name + '.'});
            }
        });
        REQUIRE(std::get<PairList>(inputs[3].content)[7].source == names[3][7]);
        inputs.pop_back();  // Its names stay in the pools.

        auto const listed = detail::list_by_name(std::move(inputs), {.threads = 2});
        std::set<std::string> distinct;
        std::size_t wrong = 0;
        for (std::size_t k = 0; k < listed.lists.size(); ++k) {
            distinct.insert(names[k].begin(), names[k].end());
            for (std::size_t i = 0; i < names[k].size(); ++i) {
                wrong += listed.sources[listed.lists[k].sources[i]] != names[k][i] ? 1 : 0;
                wrong += listed.targets[listed.lists[k].targets[i]] != names[k][i] + '.' ? 1 : 0;
            }
        }
        CHECK(wrong == 0);
        REQUIRE(listed.sources.size() == distinct.size());
        CHECK(listed.sources[static_cast<Element>(distinct.size() - 1)] == *distinct.rbegin());
    }
}

TEST_CASE("names with and without numbers at their ends are told apart and sorted") {
    Random random(2);
    for (std::string const stem : {"", "-", "E", "HP:0", "http://example.org/a#"}) {
        for (std::string const stranger : {"", "x"}) {
            std::vector<std::string> names;
            for (int i = 0; i < 20'000; ++i) {
                // A Fibonacci number is the worst factor for a hash by the golden ratio.
                auto const digits = std::to_string(random.below(3000) * (i % 2 == 0 ? 1 : 832'040));
                names.emplace_back(stem)
                    .append(random.below(3), '0')
                    .append(digits)
                    .append(i % 7 == 0 ? random.below(30) : 0, '/');
            }
            names.insert(names.end(), {stem, stem + "-123", stranger.empty() ? stem : stranger});
            detail::NameCollector collector;
            std::vector<Element> numbers(names.size());
            collector.add(std::vector<std::string_view>(names.begin(), names.end()), numbers);
            REQUIRE(collector.name_of(numbers[5]) == names[5]);
            REQUIRE(collector.add(names[5]) == numbers[5]);

            auto const [sorted, final_numbers] = collector.sorted();
            std::set<std::string> const distinct(names.begin(), names.end());
            REQUIRE(sorted.size() == distinct.size());
            std::size_t wrong = 0;
            for (Element element = 0; auto const& name : distinct) {
                wrong += sorted[element++] != name ? 1 : 0;
            }
            for (std::size_t i = 0; i < names.size(); ++i) {
                wrong += sorted.find(names[i]) != final_numbers[numbers[i]] ? 1 : 0;
            }
            CHECK(wrong == 0);
        }
    }
}
