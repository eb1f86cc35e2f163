#include "ranking/ballots.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/headings.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "correspondence/image_rows.hpp"
#include "ranking/inversions.hpp"

namespace epitome::detail {
namespace {

bool is_any_of(std::string_view name, std::initializer_list<std::string_view> words) {
    auto letters = lower_case(name);
    std::erase_if(letters, [](char letter) {
        return std::string_view(" _-()[]<>$*").find(letter) != std::string_view::npos;
    });
    return std::ranges::count(words, letters) > 0;
}

/// Whether a word of the heading, or an arrow, says that less is better.
bool names_a_cost(std::string_view heading) {
    return heading.find("↓") != heading.npos || is_any_of(heading, {"pvalue", "qvalue"}) ||
           heading_has_word(heading, {"error",   "errors",  "err",        "loss", "losses",
                                      "logloss", "latency", "perplexity", "rmse", "runtime",
                                      "seconds", "cost",    "price",      "time", "mse",
                                      "mae",     "mape",    "wer",        "cer",  "fid",
                                      "ppl",     "nll",     "pval",       "padj", "fdr"});
}

/// One ranking by scores, and the name that the user knows it by.
struct Scores {
    std::string name;
    RankingRows const* rows;
    NamedRanking* ranking;

    [[nodiscard]] bool is_called(std::string const& word) const {
        return same_name(name, word) || name == "column " + word || name.ends_with('/' + word) ||
               same_name(ranking->name, word);
    }
    [[nodiscard]] bool speaks_of_costs() const {
        return names_a_cost(std::string_view(name).substr(name.rfind('/') + 1)) ||
               names_a_cost(ranking->name);
    }
};

double agreement(Scores const& a, Scores const& b) {
    std::unordered_map<std::string_view, double> of_a;
    for (std::size_t i = 0; i < a.ranking->items.size(); ++i) {
        of_a.emplace(a.rows->items[a.ranking->items[i]], a.ranking->ranks[i]);
    }
    std::vector<double> first;
    for (Element const item : b.ranking->items) {
        auto const found = of_a.find(b.rows->items[item]);
        first.push_back(found == of_a.end() ? NAN : found->second);
    }
    return kendall_tau(first, b.ranking->ranks);
}

/// Judges differ by chance, so one whose name says nothing must nearly reverse the first.
void doubt_directions(std::span<Scores const> all, std::vector<Message>& warnings) {
    constexpr std::size_t most_measures = 50;  // More are voters.
    constexpr std::size_t most_items_compared = 2000;
    constexpr double nearly_reversed = -0.5;
    auto const first = std::ranges::find_if_not(all, &Scores::speaks_of_costs);
    std::vector<std::string> costs;
    std::vector<std::string> opposed;
    for (auto const& each : all.first(all.size() <= most_measures ? all.size() : 0)) {
        auto const items = each.ranking->items.size();
        if (each.speaks_of_costs()) {
            costs.push_back(each.name);
        } else if (items > 2 && items <= most_items_compared &&
                   agreement(*first, each) < nearly_reversed) {
            opposed.push_back(each.name);
        }
    }
    opposed.insert(opposed.begin(), costs.begin(), costs.end());
    if (opposed.empty()) {
        return;
    }
    auto const names = fmt::format("{}", fmt::join(opposed, ","));
    Message const doubt =
        fmt::format(
            "more is taken for better, but the scores of {} seem to run the other way{}. Give ",
            excerpt(names), costs.empty() ? " than those of " + excerpt(first->name) : "") +
        mention("less-is-better", names) + " if they do, and else " +
        mention("less-is-better", "none");
    if (!costs.empty()) {
        throw InputError(doubt);
    }
    warnings.push_back(doubt);
}

}  // namespace

void clean_ballots(NamedInput& input, std::vector<Message>& warnings) {
    auto* const rows = std::get_if<RankingRows>(&input.content);
    if (rows == nullptr) {
        return;
    }
    std::vector<std::string> names;
    std::vector<Element> numbers;
    for (auto const& name : rows->items) {
        bool const is_mark = is_any_of(name, {"undervote", "undervoted", "overvote", "overvoted",
                                              "skipped", "noselection", "nochoice"});
        numbers.push_back(is_mark ? unmatched : static_cast<Element>(names.size()));
        if (is_mark) {
            warnings.emplace_back(Location{input.name},
                                  excerpt(name) +
                                      " is read as missing, and not as an item, as with " +
                                      mention("missing", name));
            continue;
        }
        if (is_any_of(name, {"blank", "none", "abstain", "exhausted", "unranked", "spoiled",
                             "invalid", "writein", "nopreference", "novote", "notranked"})) {
            warnings.emplace_back(Location{input.name},
                                  excerpt(name) +
                                      " is ranked as an item. If it stands for none, give " +
                                      mention("missing", name));
        }
        names.push_back(name);
    }
    std::string first_repeat;
    std::size_t repeats = 0;
    std::vector<std::size_t> places(names.size());  // Where a ranking has an item, if it has it.
    for (std::size_t row = 0; row < rows->rankings.size(); ++row) {
        check_ranking(input, row);
        auto& items = rows->rankings[row].items;
        auto& ranks = rows->rankings[row].ranks;
        std::size_t kept = 0;
        for (std::size_t i = 0; i < items.size(); ++i) {
            Element const item = numbers[items[i]];
            if (item != unmatched && places[item] < kept && items[places[item]] == item) {
                ranks[places[item]] = std::fmin(ranks[places[item]], ranks[i]);
                first_repeat = repeats++ > 0 ? first_repeat
                                             : fmt::format("{} ranks {}", name_of_row(input, row),
                                                           excerpt(names[item]));
            } else if (item != unmatched) {
                items[places[item] = kept] = item;
                ranks[kept++] = ranks[i];
            }
        }
        items.resize(kept);
        ranks.resize(kept);
    }
    rows->items = std::move(names);
    if (repeats > 0) {
        warnings.emplace_back(
            fmt::format("{} more than once. An item counts at its best rank, and the repeats ({} "
                        "in all) are passed over",
                        first_repeat, repeats));
    }
}

void orient_scores(NamedProblem& problem, std::vector<Message>& warnings) {
    std::vector<Scores> all;
    for (auto& input : problem.inputs) {
        auto* const rows = std::get_if<RankingRows>(&input.content);
        for (std::size_t row = 0;
             rows != nullptr && rows->are_scores && row < rows->rankings.size(); ++row) {
            auto& ranking = rows->rankings[row];
            bool const is_whole_input =
                rows->rankings.size() == 1 && (problem.inputs.size() > 1 || ranking.name.empty());
            all.push_back({is_whole_input         ? input.name
                           : ranking.name.empty() ? std::to_string(row + 1)
                                                  : ranking.name,
                           rows, &ranking});
        }
    }
    auto const& words = problem.less_is_better;
    if (words.empty()) {
        doubt_directions(all, warnings);
    }
    for (auto const& word : words) {
        if (word != "none" &&
            std::ranges::none_of(all, [&](auto& each) { return each.is_called(word); })) {
            throw InputError(mention("less-is-better", word) +
                             " names no column, judge or file of scores");
        }
    }
    for (auto const& each : all) {
        if (std::ranges::any_of(words, [&](auto const& word) { return each.is_called(word); })) {
            std::ranges::transform(each.ranking->ranks, each.ranking->ranks.begin(), std::negate());
        }
    }
}

}  // namespace epitome::detail
