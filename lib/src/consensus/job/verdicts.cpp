#include "consensus/job/verdicts.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "epitome/core/random.hpp"

namespace epitome {
namespace {

std::string spelt_pair(std::string_view source, std::string_view target) {
    return excerpt(source) + " -> " + excerpt(target);
}

std::string place_of(NamedVerdict const& verdict) {
    auto const& [file, line] = verdict.location;
    return line > 0 ? fmt::format("{}:{}", file, line) : file.empty() ? "another row" : file;
}

/// A spreadsheet makes numbers, dates and TRUE of names. Only a person types another element's.
bool is_retyped(std::string const& written, std::string const& own, ElementNames const& names) {
    auto const letters = lower_case(written);
    return !written.empty() && letters.front() >= 'a' && letters.front() <= 'z' &&
           letters != lower_case(own) && names.find(written) != unmatched;
}

}  // namespace

std::string pair_id(std::string_view source, std::string_view target) {
    constexpr int dropped_bits = 16;
    return fmt::format("p{:012x}", derive_key(derive_key(0, source), target) >> dropped_bits);
}

std::optional<Verdict> parse_verdict(std::string_view cell) {
    using enum Verdict;
    static std::map<std::string, Verdict> const words = {
        {"", none},     {"yes", yes},       {"y", yes},        {"true", yes},    {"1", yes},
        {"1.0", yes},   {"correct", yes},   {"accept", yes},   {"no", no},       {"n", no},
        {"false", no},  {"0", no},          {"0.0", no},       {"wrong", no},    {"incorrect", no},
        {"reject", no}, {"unsure", unsure}, {"maybe", unsure}, {"skip", unsure}, {"?", unsure}};
    auto const found = words.find(lower_case(trimmed(cell)));
    return found == words.end() ? std::nullopt : std::optional(found->second);
}

std::string_view spelling_of(Verdict verdict) {
    constexpr std::array<std::string_view, 4> words = {"", "yes", "no", "unsure"};
    return words.at(static_cast<std::size_t>(verdict));
}

namespace detail {

void restore_names(std::span<NamedVerdict> verdicts, ListedInputs const& inputs,
                   std::vector<Message>& warnings) {
    std::vector<NamedVerdict*> changed;
    std::unordered_map<std::string, std::optional<Proposal>> pair_by_id;
    for (auto& verdict : verdicts) {
        verdict.id = lower_case(verdict.id);
        if (!verdict.id.empty() && verdict.id != pair_id(verdict.source, verdict.target)) {
            changed.push_back(&verdict);
            pair_by_id[verdict.id] = {};
        }
    }
    if (changed.empty()) {
        return;
    }
    for (auto const& list : inputs.lists) {
        for (std::size_t i = 0; i < list.size(); ++i) {
            Proposal const pair{list.sources[i], list.targets[i]};
            auto const id = pair_id(inputs.sources[pair.source], inputs.targets[pair.target]);
            if (auto const found = pair_by_id.find(id); found != pair_by_id.end()) {
                found->second = pair;
            }
        }
    }
    for (NamedVerdict* const verdict : changed) {
        auto const written = spelt_pair(verdict->source, verdict->target);
        auto const& pair = pair_by_id[verdict->id];
        auto source = pair ? inputs.sources[pair->source] : "";
        auto target = pair ? inputs.targets[pair->target] : "";
        auto const own = pair ? spelt_pair(source, target) : "no pair of these inputs";
        if (!pair || is_retyped(verdict->source, source, inputs.sources) ||
            is_retyped(verdict->target, target, inputs.targets)) {
            throw InputError(verdict->location,
                             fmt::format("this row names {}, but its pair_id is that of {}. If the "
                                         "names are right, empty the pair_id",
                                         written, own));
        }
        if (verdict == changed.front()) {
            warnings.emplace_back(
                verdict->location,
                fmt::format("{} is read as {}, by its pair_id (rows with changed names: {}). If "
                            "you changed a name on purpose, empty that row's pair_id",
                            written, own, changed.size()));
        }
        verdict->source = std::move(source);
        verdict->target = std::move(target);
    }
}

void check_verdicts_agree(std::span<NamedVerdict const> verdicts, bool one_to_one) {
    using Names = std::pair<std::string_view, std::string_view>;
    std::map<Names, NamedVerdict const*> by_pair;
    std::map<std::pair<int, std::string_view>, NamedVerdict const*> confirmed_by_element;
    for (auto const& each : verdicts) {
        if (each.verdict != Verdict::yes && each.verdict != Verdict::no) {
            continue;
        }
        auto const [earlier, is_new] = by_pair.try_emplace({each.source, each.target}, &each);
        if (earlier->second->verdict != each.verdict) {
            throw InputError(
                each.location,
                fmt::format("{} has the verdict {} here, but {} at {}. Correct one",
                            spelt_pair(each.source, each.target), spelling_of(each.verdict),
                            spelling_of(earlier->second->verdict), place_of(*earlier->second)));
        }
        for (int side = 0; side < 2 && one_to_one && is_new && each.verdict == Verdict::yes;
             ++side) {
            std::string_view const element = side == 0 ? each.source : each.target;
            auto const* const other =
                confirmed_by_element.try_emplace({side, element}, &each).first->second;
            if (other != &each) {
                throw InputError(
                    each.location,
                    fmt::format("{} is confirmed here, and {} at {}. Reject one, or do without ",
                                spelt_pair(each.source, each.target),
                                spelt_pair(other->source, other->target), place_of(*other)) +
                        mention("one-to-one"));
            }
        }
    }
}

PairList pairs_to_add(std::span<NamedVerdict const> verdicts) {
    PairList pairs;
    for (auto const& each : verdicts) {
        if (each.verdict == Verdict::yes &&
            (each.id.empty() || lower_case(each.id) == pair_id(each.source, each.target))) {
            pairs.add({each.source, each.target});
        }
    }
    return pairs;
}

std::vector<PairVerdict> number_verdicts(std::span<NamedVerdict const> verdicts,
                                         ListedInputs const& inputs) {
    std::vector<PairVerdict> numbered;
    for (auto const& each : verdicts) {
        Element const source = inputs.sources.find(each.source);
        Element const target = inputs.targets.find(each.target);
        if (source != unmatched && target != unmatched) {
            numbered.push_back({source, target, each.verdict});
        }
    }
    return numbered;
}

void note_unproposed_pairs(std::span<NamedVerdict const> verdicts, ConsensusReport& report) {
    auto const& pairs = report.result.pairs;
    auto const is_unproposed = [&](NamedVerdict const& each) {
        auto const found = std::ranges::equal_range(
            pairs, ElementPair(report.sources.find(each.source), report.targets.find(each.target)),
            {}, [](ConsensusPair const& pair) { return ElementPair(pair.source, pair.target); });
        return found.empty() || report.result.proposers(found.begin() - pairs.begin()).empty();
    };
    for (auto const& each : verdicts) {
        if (each.verdict == Verdict::no && is_unproposed(each)) {
            report.other_rejections.emplace(each.source, each.target);
        }
    }
    if (auto const first = std::ranges::find_if(verdicts, is_unproposed); first != verdicts.end()) {
        report.warnings.emplace_back(
            first->location,
            fmt::format("no input proposes {} (such verdicts: {} of {}). With a yes, such a pair "
                        "is added as it is written",
                        spelt_pair(first->source, first->target),
                        std::ranges::count_if(verdicts, is_unproposed), verdicts.size()));
    }
}

}  // namespace detail
}  // namespace epitome
