/// From named inputs of any kind to a `RankingSet`.
#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>
#include <unordered_map>

#include "core/text.hpp"
#include "correspondence/image_rows.hpp"
#include "correspondence/name_collector.hpp"
#include "correspondence/stacking.hpp"
#include "correspondence/weights.hpp"
#include "epitome/jobs/numbered_problem.hpp"
#include "ranking/ballots.hpp"

namespace epitome {
namespace {

Message naming_kinds() {
    return "Give " + mention("as", "orderings") + " if the numbers name items, best first; " +
           mention("as", "scores") + " if more is better; or " + mention("as", "ranks");
}

/// Gathers the inputs as items and ranks, and sees whether correspondences could hold them.
class RankCollector {
public:
    /// `base` is that of the rows of images, if it is known.
    RankCollector(std::span<NamedInput const> inputs, std::optional<int> base) : base_(base) {
        for (auto const& input : inputs) {
            auto const* const rows = std::get_if<ImageRows>(&input.content);
            all_are_rows_ = all_are_rows_ && rows != nullptr;
            if (rows != nullptr && (rows->base || !base_)) {
                base_ = rows->base || std::ranges::count(rows->images.values(), 0) == 0 ? rows->base
                                                                                        : 0;
            }
        }
        for (auto const& input : inputs) {
            std::size_t const first = ranked_.size();
            std::visit([&](auto const& content) { add(input, content); }, input.content);
            note_numbers(input, std::span(ranked_).subspan(first));
        }
    }

    /// Whether all inputs are correspondences that give every item one of the same positions.
    [[nodiscard]] bool are_permutations() const {
        return are_alike_ && std::ranges::all_of(ranked_, [&](NamedRanking const& each) {
                   return each.items.size() == names_.size();
               });
    }

    [[nodiscard]] std::optional<int> base() const {
        return all_are_rows_ ? std::optional(base_.value_or(1)) : std::nullopt;
    }
    [[nodiscard]] int first_position() const { return all_are_rows_ && has_position_0_ ? 0 : 1; }

    /// Warns of numbers that may be no ranks. A list of pairs may hold scores, and rows may list
    /// IDs, so those are refused unless they are permutations.
    void doubt(bool counts_from_0, std::vector<Message>& warnings) const {
        if (largest_ > static_cast<double>(names_.size())) {
            warnings.emplace_back(largest_at_,
                                  fmt::format("the numbers are taken for positions, least first, "
                                              "but {} is beyond the {} items. ",
                                              largest_, names_.size()) +
                                      naming_kinds());
            if (is_largest_in_rows_ && !are_permutations()) {
                throw InputError(warnings.back());
            }
        }
        if (zero_in_ && !counts_from_0) {
            warnings.emplace_back(
                Location{*zero_in_},
                "0 is read as the best rank. If it marks an unranked item, give " +
                    mention("missing", "0") + "; if not, " + mention("base", "0"));
        }
    }

    [[nodiscard]] std::pair<ElementNames, std::vector<Ranking>> finish() {
        auto [names, numbers] = names_.sorted();
        std::vector<Ranking> rankings;
        for (auto& each : ranked_) {
            std::ranges::for_each(each.items,
                                  [&numbers = numbers](Element& item) { item = numbers[item]; });
            rankings.push_back(
                Ranking::from_ranks(std::exchange(each.items, {}), std::exchange(each.ranks, {})));
        }
        return {std::move(names), std::move(rankings)};
    }

private:
    void note_numbers(NamedInput const& input, std::span<NamedRanking const> rankings) {
        auto const* const rows = std::get_if<ImageRows>(&input.content);
        bool const is_stated = std::holds_alternative<RankingRows>(input.content);
        // Lists of pairs and rows without names often count from 0, and then have it once each.
        bool counts_from_0 = !is_stated && (rows == nullptr || rows->columns.empty());
        bool has_zero = false;
        are_alike_ = are_alike_ && !is_stated;
        for (auto const& each : rankings) {
            counts_from_0 = counts_from_0 && std::ranges::count(each.ranks, 0) == 1;
            if (each.ranks.empty()) {
                continue;
            }
            auto const [least, most] = std::ranges::minmax(each.ranks);
            has_zero =
                has_zero || (least == 0 && (most > 0 || !is_stated));  // Scores come negated.
            if (!is_stated && most > largest_) {
                largest_ = most;
                largest_at_ = {input.name, each.line};
                is_largest_in_rows_ = rows != nullptr;
            }
            if (are_alike_) {
                auto positions = each.ranks;
                std::ranges::sort(positions);
                first_positions_ = first_positions_.empty() ? positions : first_positions_;
                are_alike_ = positions == first_positions_ &&
                             std::ranges::adjacent_find(positions) == positions.end();
            }
        }
        has_position_0_ = has_position_0_ || has_zero;
        if (has_zero && !counts_from_0 && !zero_in_) {
            zero_in_ = input.name;
        }
    }

    void add(NamedInput const& input, PairList const& pairs) {
        NamedRanking& ranked = ranked_.emplace_back();
        std::unordered_map<Element, double> known;
        for (std::size_t i = 0; i < pairs.size(); ++i) {
            auto const [name, text, confidence] = pairs[i];
            std::size_t const line = i < input.pair_lines.size() ? input.pair_lines[i] : 0;
            auto const rank = rank_in(text);
            if (!rank) {
                throw InputError({input.name, line},
                                 fmt::format("this distance needs rankings, whose targets are "
                                             "positions, but {} is not a number",
                                             excerpt(text)));
            }
            if (*rank > 0 && *rank < 1 && *rank != 0.5) {
                throw InputError({input.name, line},
                                 fmt::format("{} is no rank. ", excerpt(text)) + naming_kinds());
            }
            are_alike_ = are_alike_ && parse_number(text);
            if (auto const [kept, is_new] = known.emplace(names_.add(name), *rank); is_new) {
                ranked.items.push_back(kept->first);
                ranked.ranks.push_back(*rank);
            } else if (kept->second != *rank) {
                throw InputError({input.name, line},
                                 fmt::format("{} has several positions. If this table holds "
                                             "several rankings, call the column that tells them "
                                             "apart judge, or name it with ",
                                             excerpt(name)) +
                                     mention("judge"));
            }
        }
    }

    void add(NamedInput const& input, ImageRows const& rows) {
        auto const& images = rows.images;
        if (rows.columns.empty() && row_length_.value_or(images.columns()) != images.columns()) {
            throw InputError(
                {input.name},
                fmt::format("this row has {} elements, but an earlier input's have {}. ",
                            images.columns(), *row_length_) +
                    naming_kinds());
        }
        row_length_ = rows.columns.empty() ? images.columns() : row_length_;
        std::vector<Element> items(images.columns());
        for (std::size_t i = 0; i < items.size(); ++i) {
            items[i] = names_.add(rows.columns.empty() ? std::to_string(i + base_.value_or(1))
                                                       : rows.columns[i]);
        }
        for (std::size_t k = 0; k < images.rows(); ++k) {
            NamedRanking& ranked = ranked_.emplace_back();
            ranked.line = k < rows.lines.size() ? rows.lines[k] : 0;
            // A file of permutations from 1 may stand beside one from 0.
            bool const is_shifted = base_ == 0 && !rows.base &&
                                    std::ranges::count(images.row(k), 0) == 0 &&
                                    std::ranges::count(images.row(k), std::ssize(items)) == 1;
            for (std::size_t i = 0; i < items.size(); ++i) {
                if (images(k, i) >= 0) {
                    ranked.items.push_back(items[i]);
                    ranked.ranks.push_back(images(k, i) - (is_shifted ? 1 : 0));
                }
            }
        }
    }

    void add(NamedInput const& /*input*/, RankingRows const& rows) {
        std::vector<Element> numbers(rows.items.size());
        std::ranges::transform(rows.items, numbers.begin(),
                               [&](auto const& name) { return names_.add(name); });
        for (auto const& ranking : rows.rankings) {
            auto& items = ranked_.emplace_back(ranking).items;
            std::ranges::for_each(items, [&](Element& item) { item = numbers[item]; });
        }
    }

    detail::NameCollector names_;
    std::vector<NamedRanking> ranked_;
    std::optional<int> base_;
    std::optional<std::size_t> row_length_;
    bool all_are_rows_ = true;
    bool are_alike_ = true;
    bool has_position_0_ = false;
    std::vector<double> first_positions_;
    double largest_ = 0;  ///< In the inputs that are not said to hold ranks.
    Location largest_at_;
    bool is_largest_in_rows_ = false;
    std::optional<std::string> zero_in_;  ///< An input in which 0 may mark unranked items.
};

/// An item under two spellings silently becomes two, each unranked where the other is ranked.
void warn_of_spellings(NumberedProblem& problem) {
    std::map<std::string, Element> by_letters;
    for (Element item = 0; !problem.sources.are_numbers() && item < std::ssize(problem.sources);
         ++item) {
        auto const name = problem.sources[item];
        if (auto const [first, is_new] = by_letters.emplace(lower_case(name), item); !is_new) {
            problem.warnings.emplace_back(
                fmt::format("{} and {} count as two items. If they are one, spell them alike",
                            excerpt(problem.sources[first->second]), excerpt(name)));
            return;
        }
    }
}

void warn_of_strangers(NumberedProblem& problem) {
    constexpr std::size_t fewest_items = 3;  // A shorter ballot may well stand alone.
    auto const& rankings = *problem.rankings;
    std::vector<std::size_t> mentions(rankings.items());
    for (std::size_t k = 0; k < rankings.size(); ++k) {
        std::ranges::for_each(rankings[k].entries(), [&](auto entry) { ++mentions[entry.item]; });
    }
    for (std::size_t k = 0; rankings.size() > 1 && k < rankings.size(); ++k) {
        auto const is_alone = [&](Ranking::Entry entry) { return mentions[entry.item] == 1; };
        if (rankings[k].size() >= fewest_items &&
            std::ranges::all_of(rankings[k].entries(), is_alone)) {
            problem.warnings.emplace_back(fmt::format(
                "{} shares no item with the other inputs. Does it name them another way?",
                problem.origins[k].name));
            return;
        }
    }
}

/// The reference's ranks of the problem's items, as the positions that they would have there.
Reference ranked_reference(NamedInput given, NumberedProblem& problem) {
    detail::clean_ballots(given, problem.warnings);
    auto const [names, rankings] = RankCollector({&given, 1}, problem.base).finish();
    if (rankings.size() != 1) {
        throw InputError({given.name}, fmt::format("a reference is one ranking, but this holds {}",
                                                   rankings.size()));
    }
    auto const items = names.found_in(problem.sources);
    std::vector<double> ranks(problem.sources.size(), NAN);
    for (auto const [item, position] : rankings[0].entries()) {
        if (items[item] != unmatched) {
            ranks[items[item]] = position;
        }
    }
    Correspondence targets(problem.inputs[0].begin(), problem.inputs[0].end());
    std::ranges::sort(targets);
    Reference truth = {.size = rankings[0].size()};
    Ranking const known = Ranking::from_ranks(ranks);
    for (auto const [item, position] : known.entries()) {
        truth.pairs.emplace_back(item, problem.rankings ? position : targets[position]);
    }
    std::ranges::sort(truth.pairs);
    if (truth.pairs.empty()) {
        problem.warnings.emplace_back(
            Location{given.name},
            "the reference has no item of the inputs. Does it name them another way?");
    }
    return truth;
}

}  // namespace

std::optional<double> rank_in(std::string_view text) {
    text.remove_prefix(text.find_first_of("#=") == 0 ? 1 : 0);
    auto const digits = text.substr(0, text.find_last_of("0123456789.") + 1);
    auto const rank = parse_number(digits, digits.find(',') == digits.npos ? '.' : ',');
    auto const ending = lower_case(rank ? text.substr(digits.size()) : "");
    bool const is_rank = ending.empty() || ending == "=" || ending == "st" || ending == "nd" ||
                         ending == "rd" || ending == "th";
    return rank && std::isfinite(*rank) && is_rank ? rank : std::nullopt;
}

NumberedProblem number_rankings(NamedProblem problem) {
    std::vector<Message> warnings;
    for (auto& input : problem.inputs) {
        detail::clean_ballots(input, warnings);
    }
    detail::orient_scores(problem, warnings);
    RankCollector collected(problem.inputs, problem.base);
    collected.doubt(problem.base == 0, warnings);
    if (problem.inputs.empty() || collected.are_permutations()) {
        auto reference =
            problem.reference && std::holds_alternative<RankingRows>(problem.reference->content)
                ? std::exchange(problem.reference, {})
                : std::nullopt;
        auto numbered = number_elements(std::move(problem));
        if (reference) {
            numbered.reference = ranked_reference(std::move(*reference), numbered);
        }
        numbered.warnings.insert(numbered.warnings.end(), warnings.begin(), warnings.end());
        return numbered;
    }
    auto const base = collected.base();
    auto [items, rankings] = collected.finish();
    auto whole = detail::whole_weights(problem, warnings);
    RankingSet set(std::move(rankings), items.size(), whole.weights);
    Matrix<Element> no_images(set.size(), 0);
    auto positions = ElementNames::counted_from(collected.first_position(), set.items());
    NumberedProblem numbered = {.inputs = {std::move(no_images), 0, std::move(whole.weights)},
                                .sources = std::move(items),
                                .targets = std::move(positions),
                                .origins = detail::origins_of(problem.inputs),
                                .weight_scale = whole.scale,
                                .base = base,
                                .warnings = std::move(warnings),
                                .rankings = std::move(set)};
    warn_of_spellings(numbered);
    warn_of_strangers(numbered);
    if (problem.reference) {
        numbered.reference = ranked_reference(std::move(*problem.reference), numbered);
    }
    return numbered;
}

}  // namespace epitome
