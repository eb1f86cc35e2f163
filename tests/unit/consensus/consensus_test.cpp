#include "epitome/consensus/consensus.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "epitome/core/random.hpp"
#include "support/catch.hpp"

using namespace epitome;

namespace {

using Ends = std::pair<Element, Element>;

/// The true pairs are (x, x). A wrong pair takes the place of a share `noise` of them.
Alignment matcher(Element size, double coverage, double noise, Random& random) {
    Alignment pairs;
    for (Element x = 0; x < size; ++x) {
        if (random.uniform() < coverage) {
            auto const y = random.uniform() < noise ? static_cast<Element>(random.below(size)) : x;
            pairs.push_back({x, y, static_cast<double>(random.below(4))});
        }
    }
    return pairs;
}

std::vector<Alignment> matchers(std::size_t count, Element size, double noise, Random& random) {
    std::vector<Alignment> inputs(count);
    std::ranges::generate(inputs, [&] { return matcher(size, 0.8, noise, random); });
    return inputs;
}

std::vector<Alignment> any_inputs(Element size, Random& random) {
    std::vector<Alignment> inputs(1 + random.below(5));
    for (auto& input : inputs) {
        input = matcher(size, random.uniform(), random.uniform(), random);
        std::ranges::copy(matcher(size, 0.2, 1, random), std::back_inserter(input));
    }
    return inputs;
}

std::map<Ends, std::pair<double, bool>> outcome_of(Consensus const& result) {
    std::map<Ends, std::pair<double, bool>> outcome;
    for (auto const& pair : result.pairs) {
        outcome[{pair.source, pair.target}] = {pair.probability, pair.kept};
    }
    return outcome;
}

double f1_of(Consensus const& result, Element size) {
    double hits = 0;
    for (auto const& pair : result.pairs) {
        hits += pair.kept && pair.source == pair.target ? 1 : 0;
    }
    return 2 * hits / (static_cast<double>(result.kept.pairs) + size);
}

/// The expected F1 of the pairs in `subset`, or -1 if it is not allowed.
double expected_f1(Consensus const& result, unsigned subset, bool one_to_one) {
    double all = 0;
    double hits = 0;
    std::size_t size = 0;
    std::set<Element> sources;
    std::set<Element> targets;
    for (std::size_t i = 0; i < result.pairs.size(); ++i) {
        auto const& pair = result.pairs[i];
        all += pair.probability;
        if ((subset >> i & 1) != 0) {
            hits += pair.probability;
            ++size;
            sources.insert(pair.source);
            targets.insert(pair.target);
        } else if (pair.verdict == Verdict::yes) {
            return -1;
        }
    }
    if (one_to_one && (sources.size() < size || targets.size() < size)) {
        return -1;
    }
    return hits > 0 ? 2 * hits / (static_cast<double>(size) + all) : 0;
}

}  // namespace

TEST_CASE("no other set of pairs has a greater expected F1") {
    Random random(1);
    for (int trial = 0; trial < 300; ++trial) {
        auto const inputs = any_inputs(3, random);
        ConsensusOptions options{.one_to_one = trial % 2 == 0};
        if (trial % 3 == 0) {
            options.verdicts = {{0, 1, Verdict::yes}, {2, 2, Verdict::no}};
        }
        auto const result = consensus(inputs, options);
        unsigned kept = 0;
        for (std::size_t i = 0; i < result.pairs.size(); ++i) {
            kept |= result.pairs[i].kept ? 1U << i : 0;
        }
        double best = 0;
        for (unsigned subset = 0; subset < 1U << result.pairs.size(); ++subset) {
            best = std::max(best, expected_f1(result, subset, options.one_to_one));
        }
        REQUIRE(std::abs(expected_f1(result, kept, options.one_to_one) - best) < 1e-5);
        REQUIRE(std::abs(result.kept.f1 - best) < 1e-5);
    }
}

TEST_CASE("order, repeated pairs and exact copies change no bit of a consensus") {
    Random random(2);
    for (int trial = 0; trial < 60; ++trial) {
        auto inputs = any_inputs(25, random);
        ConsensusOptions const options{.one_to_one = trial % 2 == 0,
                                       .verdicts = {{1, 1, Verdict::yes}, {2, 2, Verdict::no}},
                                       .review = 5};
        auto const before = consensus(inputs, options);
        inputs.insert(inputs.end(), 9, Alignment(inputs.front()));
        for (auto& input : inputs) {
            if (!input.empty()) {
                input.push_back({input[0].source, input[0].target, -1});
            }
            random.shuffle(input);
        }
        random.shuffle(inputs);
        auto const after = consensus(inputs, options);
        REQUIRE(outcome_of(after) == outcome_of(before));
        REQUIRE(after.queue == before.queue);
    }
}

TEST_CASE("proposers and agreement are those that a plain count finds") {
    Random random(3);
    auto inputs = matchers(4, 30, 0.3, random);
    inputs.push_back(inputs[1]);
    auto const result = consensus(inputs);
    std::map<Ends, std::vector<std::uint32_t>> proposers;
    for (std::uint32_t k = 0; k < inputs.size(); ++k) {
        for (auto const& pair : inputs[k]) {
            proposers[{pair.source, pair.target}].push_back(k);
        }
    }
    REQUIRE(result.pairs.size() == proposers.size());
    double both = 0;
    double either = 0;
    for (std::size_t i = 0; auto const& [ends, expected] : proposers) {
        REQUIRE(std::ranges::equal(result.proposers(i++), expected));
        auto const count = std::ranges::count(expected, 0) + std::ranges::count(expected, 4);
        both += count == 2 ? 1 : 0;
        either += count > 0 ? 1 : 0;
    }
    CHECK(result.agreement(4, 0) == both / either);
    CHECK(result.families == std::vector<std::size_t>{0, 1, 2, 3, 1});
}

TEST_CASE("a consensus of independent matchers beats each, and tells the poor one") {
    Random random(4);
    auto inputs = matchers(5, 1000, 0.15, random);
    inputs.push_back(matcher(1000, 1, 0.8, random));
    auto const result = consensus(inputs);
    CHECK(f1_of(result, 1000) > 0.95);  // An input has about 0.76.
    CHECK(std::abs(result.inputs[0].precision - 0.85) < 0.15);
    CHECK(std::abs(result.inputs[5].precision - 0.2) < 0.07);
}

TEST_CASE("ten near copies of a poor input are one family, and do not outvote the others") {
    Random random(5);
    auto inputs = matchers(3, 1000, 0.1, random);
    inputs.push_back(matcher(1000, 1, 0.7, random));
    double const with_one = f1_of(consensus(inputs), 1000);
    for (int copy = 0; copy < 9; ++copy) {
        auto near = inputs[3];
        random.shuffle(near);
        near.resize(960);
        inputs.push_back(near);
    }
    auto const result = consensus(inputs);
    CHECK(std::ranges::count(result.families, 3) == 10);
    CHECK(std::abs(f1_of(result, 1000) - with_one) < 0.03);

    ConsensusOptions apart;
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        apart.families.emplace_back(k);
    }
    CHECK(f1_of(consensus(inputs, apart), 1000) < with_one - 0.1);
}

TEST_CASE("a declared family has one vote") {
    Random random(6);
    auto inputs = matchers(5, 200, 0.1, random);
    inputs[0].push_back({300, 300});
    inputs[1].push_back({300, 300});
    auto const free = consensus(inputs);
    auto const bound = consensus(inputs, {.families = {7, 7, {}, {}, {}}});
    CHECK(bound.families == std::vector<std::size_t>{0, 0, 2, 3, 4});
    CHECK(bound.pairs.back().probability < free.pairs.back().probability - 0.1);
}

TEST_CASE("confidence and rivals bear on a pair's probability") {
    Random random(7);
    auto inputs = matchers(3, 50, 0, random);
    inputs[0].insert(inputs[0].end(),
                     {{60, 60, 3}, {61, 61, 0}, {62, 62, 3}, {62, 63, 1}, {64, 64, 3}});
    inputs[1].push_back({64, 65});
    inputs[2].push_back({64, 65});
    auto outcome = outcome_of(consensus(inputs));
    auto const p = [&](Element source, Element target) { return outcome[{source, target}].first; };
    CHECK(p(60, 60) > p(61, 61));
    CHECK(p(60, 60) > p(62, 62));
    CHECK(p(62, 62) > 2 * p(62, 63));
    CHECK(p(60, 60) > p(64, 64) + 0.1);
}

TEST_CASE("inputs that agree only by chance are not thought precise") {
    Random random(8);
    auto const result = consensus(matchers(6, 500, 1, random));
    CHECK(std::ranges::max(result.inputs, {}, &ExpectedAccuracy::precision).precision < 0.15);
}

TEST_CASE("verdicts teach which input's lone pairs are true") {
    Random random(9);
    auto inputs = matchers(5, 500, 0.05, random);
    for (Element x = 500; x < 700; ++x) {
        inputs[0].push_back({x, x, 1});
        inputs[1].push_back({x + 200, x + 400, 1});
    }
    ConsensusOptions options{.review = 50};
    auto result = consensus(inputs, options);
    CHECK(f1_of(result, 700) < 0.9);
    std::set<std::size_t> asked;
    for (int round = 0; round < 2; ++round) {
        for (auto const i : result.queue) {
            auto const& pair = result.pairs[i];
            options.verdicts.push_back({pair.source, pair.target,
                                        pair.source == pair.target ? Verdict::yes : Verdict::no});
            asked.insert(i);
        }
        result = consensus(inputs, options);
    }
    CHECK(asked.size() == 100);
    CHECK(f1_of(result, 700) > 0.97);
    for (auto const i : asked) {
        auto const& pair = result.pairs[i];
        CHECK(pair.kept == (pair.source == pair.target));
        CHECK(pair.probability == (pair.kept ? 1 : 0));
    }
}

TEST_CASE("an unsure pair keeps its estimate and leaves the queue") {
    std::vector<Alignment> const inputs = {{{0, 0}, {1, 1}}, {{0, 0}, {1, 2}}};
    auto const result = consensus(inputs, {.verdicts = {{1, 1, Verdict::unsure}}, .review = 9});
    CHECK(outcome_of(result) == outcome_of(consensus(inputs)));
    CHECK(result.queue == std::vector<std::size_t>{2, 0});
}

TEST_CASE("empty inputs and extreme confidences give finite results") {
    CHECK(consensus(std::vector<Alignment>(2), {.one_to_one = true, .review = 3}).pairs.empty());
    constexpr double huge = std::numeric_limits<double>::infinity();
    std::vector<Alignment> const inputs = {{}, {{0, 0, huge}, {0, 1, -huge}}, {{0, 0, 0}}};
    for (auto const& pair : consensus(inputs).pairs) {
        CHECK((pair.probability > 0 && pair.probability < 1));
    }
}

TEST_CASE("a consensus refuses what it cannot honour") {
    std::vector<Alignment> const inputs = {{{0, 0}, {0, 1}}};
    auto const refuses = [](std::vector<Alignment> const& given, ConsensusOptions const& options) {
        CHECK_THROWS_AS(consensus(given, options), InputError);
    };
    refuses({}, {});
    refuses(std::vector<Alignment>(max_consensus_inputs + 1), {});
    refuses({{{0, -1}}}, {});
    refuses({{{0, 0, std::nan("")}}}, {});
    refuses(inputs, {.families = {1, 2}});
    refuses(inputs, {.verdicts = {{0, 0, Verdict::yes}, {0, 0, Verdict::no}}});
    refuses(inputs, {.one_to_one = true, .verdicts = {{0, 0, Verdict::yes}, {0, 1, Verdict::yes}}});
}
