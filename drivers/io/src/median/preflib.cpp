/// PrefLib's strict, complete orders: "count: first,second,...". An alternative maps to its
/// position, from 1.
#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "cells.hpp"
#include "epitome/core/names.hpp"
#include "epitome/core/text.hpp"
#include "formats.hpp"

namespace epitome::io {
namespace {

std::vector<std::string> alternatives_in(std::string_view order, Location const& where) {
    if (order.find('{') != std::string_view::npos) {
        throw InputError(where, "this order has a tie, but a median needs strict orders (.soc)");
    }
    bool const has_commas = order.find(',') != std::string_view::npos;
    DelimitedReader reader(order, has_commas ? ',' : ' ', where.file, where.line);
    Record record;
    if (!reader.next(record) || std::ranges::any_of(record.cells, &std::string_view::empty)) {
        throw InputError(where, "an alternative is missing from this order");
    }
    return {record.cells.begin(), record.cells.end()};
}

/// Collects orders over the alternatives of the first.
class Orders {
public:
    void add(std::string_view line, Location const& where) {
        auto const colon = line.find(':');
        auto const count = parse_integer(trimmed(line.substr(0, colon)));
        if (colon == std::string_view::npos || count < 0) {
            throw InputError(where, "expected a count and an order, such as '3: 2,1,3'");
        }
        auto const order = alternatives_in(line.substr(colon + 1), where);
        if (alternatives_.size() == 0) {
            auto distinct = order;
            std::ranges::sort(distinct);
            distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
            alternatives_ = ElementNames(std::move(distinct));
        }
        auto const positions = positions_in(order, where);
        if (*count > 0) {
            images_.insert(images_.end(), positions.begin(), positions.end());
            rows_.counts.push_back(*count);
            rows_.lines.push_back(where.line);
        }
    }

    [[nodiscard]] ImageRows finish() && {
        bool const counts_from_one = alternatives_.are_counted() && alternatives_.number(0) == 1;
        for (Element i = 0; !counts_from_one && std::cmp_less(i, alternatives_.size()); ++i) {
            rows_.columns.push_back(alternatives_[i]);
        }
        rows_.images = {std::move(images_), rows_.counts.size(), alternatives_.size()};
        rows_.base = 1;
        return std::move(rows_);
    }

private:
    [[nodiscard]] Correspondence positions_in(std::vector<std::string> const& order,
                                              Location const& where) const {
        Correspondence positions(alternatives_.size(), unmatched);
        Element position = 0;
        for (auto const& name : order) {
            Element const alternative = alternatives_.find(name);
            if (alternative == unmatched || positions[alternative] != unmatched) {
                throw InputError(where,
                                 fmt::format("the alternative {} is {}", excerpt(name),
                                             alternative == unmatched ? "not in the first order"
                                                                      : "repeated in this order"));
            }
            positions[alternative] = ++position;
        }
        if (order.size() != positions.size()) {
            throw InputError(where, fmt::format("this order has {} of the {} alternatives, but a "
                                                "median needs complete orders (.soc)",
                                                order.size(), positions.size()));
        }
        return positions;
    }

    ElementNames alternatives_;
    std::vector<Element> images_;
    ImageRows rows_;
};

/// Files are merged by the alternatives' numbers, so each number must mean the same in all.
void note_label(std::string const& alternative, std::string const& label, Location const& where,
                Vocabulary& vocabulary) {
    if (label.empty() || label == alternative) {
        return;
    }
    auto& kept = vocabulary.labels.emplace(alternative, label).first->second;
    if (!same_name(kept, label)) {
        throw InputError(where,
                         fmt::format("alternative {} is {} here, but {} in an earlier input. "
                                     "Number and name the alternatives alike in all files",
                                     shortened(alternative), excerpt(label), excerpt(kept)));
    }
    kept = std::min(kept, label);
}

struct Metadata {
    std::optional<std::int64_t> voters;
    std::optional<std::int64_t> alternatives;

    void add(std::string_view line, Location const& where, Vocabulary& vocabulary) {
        constexpr std::string_view label_key = "ALTERNATIVE NAME ";
        auto const colon = line.find(':');
        auto const key = trimmed(line.substr(0, colon));
        auto const value = trimmed(line.substr(std::min(colon, line.size() - 1) + 1));
        if (key == "NUMBER VOTERS") {
            voters = parse_integer(value);
        } else if (key == "NUMBER ALTERNATIVES") {
            alternatives = parse_integer(value);
        } else if (key.starts_with(label_key)) {
            note_label(std::string(key.substr(label_key.size())), std::string(value), where,
                       vocabulary);
        }
    }

    [[nodiscard]] bool agrees_with(ImageRows const& rows) const {
        double const counted = std::accumulate(rows.counts.begin(), rows.counts.end(), 0.0);
        return (!voters || static_cast<double>(*voters) == counted) &&
               (!alternatives || std::cmp_equal(*alternatives, rows.images.columns()));
    }
};

}  // namespace

Inputs read_preflib(InputFile& file, ReadingNotes& notes) {
    Orders orders;
    Metadata metadata;
    Location where{file.path.string()};
    for (LineReader lines(file.text); auto const raw = lines.next();) {
        where.line = lines.number();
        if (auto const line = trimmed(*raw); line.size() > 1 && line.starts_with('#')) {
            metadata.add(line.substr(1), where, notes.vocabulary);
        } else if (!line.empty() && line != "#") {
            orders.add(line, where);
        }
    }
    auto rows = std::move(orders).finish();
    if (!metadata.agrees_with(rows)) {
        notes.warnings.emplace_back(Location{where.file},
                                    "its header states other numbers of voters or alternatives "
                                    "than its orders have. Is it cut short?");
    }
    return only({where.file, std::move(rows)});
}

void check_fits_preflib(NumberedProblem const& problem) {
    if (!problem.targets.are_numbers()) {
        throw InputError("a .soc holds a ranking, but the targets are not positions. Write a .tsv");
    }
}

void write_preflib(OutputFile& file, WrittenMedian const& median) {
    auto const& [problem, result, vocabulary] = median;
    auto const& positions = result.correspondence;
    if (positions.empty() || std::ranges::count(positions, unmatched) > 0) {
        throw InputError(
            "a .soc holds a complete ranking, but this median leaves elements out. Write a .tsv");
    }
    file.write(fmt::format(
        "# FILE NAME: median.soc\n# TITLE: Median\n# DESCRIPTION: A consensus ranking\n"
        "# DATA TYPE: soc\n# MODIFICATION TYPE: induced\n# RELATES TO: \n# RELATED FILES: \n"
        "# PUBLICATION DATE: \n# MODIFICATION DATE: \n# NUMBER ALTERNATIVES: {}\n"
        "# NUMBER VOTERS: 1\n# NUMBER UNIQUE ORDERS: 1\n",
        positions.size()));
    // Alternatives are numbers. Whole numbers from 1 on serve as they are.
    bool keeps_names = true;
    for (Element i = 0; std::cmp_less(i, positions.size()); ++i) {
        keeps_names &= problem.sources.number(i) >= 1;
    }
    auto const number = [&](Element i) { return keeps_names ? *problem.sources.number(i) : i + 1; };
    std::vector<Element> order(positions.size());
    std::iota(order.begin(), order.end(), 0);
    for (Element const i : order) {
        auto const known = vocabulary.labels.find(problem.sources[i]);
        auto label = known == vocabulary.labels.end() ? problem.sources[i] : known->second;
        std::ranges::replace_if(
            label, [](unsigned char byte) { return byte < ' '; }, ' ');
        file.write(fmt::format("# ALTERNATIVE NAME {}: {}\n", number(i), label));
    }
    std::ranges::sort(order, {}, [&](Element i) { return positions[i]; });
    std::string_view separator = "1: ";
    for (Element const i : order) {
        file.write(fmt::format("{}{}", std::exchange(separator, ","), number(i)));
    }
    file.write("\n");
}

}  // namespace epitome::io
