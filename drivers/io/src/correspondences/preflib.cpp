/// PrefLib's orders: "count: first,{tied,tied},last". An alternative maps to its position, from 1.
#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/names.hpp"
#include "core/text.hpp"
#include "correspondences/cells/cells.hpp"
#include "correspondences/formats.hpp"
#include "table/text_index.hpp"

namespace epitome::io {
namespace {

class Orders {
public:
    explicit Orders(bool are_strict) : are_strict_(are_strict) {}

    /// An alternative that the header declares is ranked by the median, even if by no voter.
    void declare(std::string_view alternative) { (void)names_.number_of(alternative); }

    void add(std::string_view line, Location const& where) {
        auto const colon = line.find(':');
        auto const count = parse_integer(trimmed(line.substr(0, colon)));
        if (colon == std::string_view::npos || count < 0) {
            throw InputError(where, "expected a count and an order, such as '3: 2,1,3'");
        }
        auto order = parse(line.substr(colon + 1), where);
        first_size_ = first_size_.value_or(order.items.size());
        if (are_strict_ && order.items.size() != first_size_) {
            throw InputError(where,
                             fmt::format("this order has {} of the {} alternatives, but a .soc has "
                                         "complete orders. Name the file .soi if it is meant",
                                         order.items.size(), *first_size_));
        }
        if (*count > 0) {
            order.count = *count;
            orders_.push_back(std::move(order));
        }
    }

    [[nodiscard]] RankingRows finish() && {
        return {std::move(names_).release(), std::move(orders_)};
    }

private:
    NamedRanking parse(std::string_view text, Location const& where) {
        if (are_strict_ && text.find('{') != text.npos) {
            throw InputError(where,
                             "this order has a tie, but a .soc has strict orders. Name the "
                             "file .toc if it is meant");
        }
        NamedRanking order = {.line = where.line};
        DelimitedReader reader(text, text.find(',') != text.npos ? ',' : ' ', where.file,
                               where.line);
        if (!reader.next(record_) || record_.is_blank()) {
            record_.cells.assign(are_strict_ ? 1 : 0, {});
        }
        bool is_in_tie = false;
        double rank = 1;
        for (std::string_view cell : record_.cells) {
            bool const opens = cell.starts_with('{');
            bool const closes = cell.ends_with('}');
            auto const name = trimmed(
                cell.substr(opens ? 1 : 0, cell.size() - (opens ? 1 : 0) - (closes ? 1 : 0)));
            if ((opens && is_in_tie) || (closes && !opens && !is_in_tie) ||
                name.find_first_of("{}") != name.npos) {
                throw InputError(where, "the braces of a tie do not match");
            }
            if (!name.empty()) {
                order.items.push_back(number_of(name, where));
                order.ranks.push_back(rank);
            } else if (!opens && !closes) {
                throw InputError(where, "an alternative is missing from this order");
            }
            is_in_tie = (is_in_tie || opens) && !closes;
            rank += is_in_tie ? 0 : 1;
        }
        if (is_in_tie) {
            throw InputError(where, "the braces of a tie do not match");
        }
        return order;
    }

    Element number_of(std::string_view name, Location const& where) {
        Element const number = names_.number_of(name);
        bool const is_new =
            are_strict_ && first_size_ && std::cmp_greater_equal(number, *first_size_);
        last_lines_.resize(std::max<std::size_t>(last_lines_.size(), number + 1));
        if (is_new || std::exchange(last_lines_[number], where.line) == where.line) {
            throw InputError(
                where, fmt::format("the alternative {} is {}", excerpt(name),
                                   is_new ? "not in the first order" : "repeated in this order"));
        }
        return number;
    }

    bool are_strict_;
    TextIndex names_;
    std::vector<std::size_t> last_lines_;  ///< Per alternative.
    std::optional<std::size_t> first_size_;
    std::vector<NamedRanking> orders_;
    Record record_;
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
    std::vector<std::string> declared;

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
            note_label(declared.emplace_back(key.substr(label_key.size())), std::string(value),
                       where, vocabulary);
        }
    }

    [[nodiscard]] bool agrees_with(RankingRows const& rows) const {
        double counted = 0;
        for (auto const& order : rows.rankings) {
            counted += static_cast<double>(order.count);
        }
        return (!voters || static_cast<double>(*voters) == counted) &&
               (!alternatives || std::cmp_equal(*alternatives, rows.items.size()));
    }
};

NamedInput read_orders(InputFile const& file, bool are_strict, ReadingNotes& notes) {
    Orders orders(are_strict);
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
    for (std::size_t i = 0; !are_strict && i < metadata.declared.size(); ++i) {
        orders.declare(metadata.declared[i]);
    }
    auto rows = std::move(orders).finish();
    if (rows.rankings.empty()) {
        throw InputError({where.file}, "it holds no correspondence");
    }
    if (!metadata.agrees_with(rows)) {
        notes.warnings.emplace_back(Location{where.file},
                                    "its header states other numbers of voters or alternatives "
                                    "than its orders have. Is it cut short?");
    }
    return {where.file, std::move(rows)};
}

Ranking ranking_of(WrittenMedian const& median) {
    std::vector<double> ranks;
    for (Element const position : median.result.correspondence) {
        ranks.push_back(position == unmatched ? NAN : static_cast<double>(position));
    }
    return Ranking::from_ranks(ranks);
}

void write_order(OutputFile& file, WrittenMedian const& median, std::string_view type) {
    auto const& [problem, result, vocabulary, ranking, threads] = median;
    auto const& positions = result.correspondence;
    if (positions.empty() || std::ranges::count(positions, unmatched) > 0) {
        throw InputError(fmt::format(
            "a .{} holds a complete ranking, but this median leaves elements out. Write a .tsv",
            type));
    }
    // The header names the file itself, and the strictest type that its orders have.
    auto name = file.destination().has_extension() ? file.destination().filename().string()
                                                   : fmt::format("median.{}", type);
    std::ranges::replace_if(
        name, [](unsigned char byte) { return byte < ' '; }, ' ');
    file.write(fmt::format(
        "# FILE NAME: {2}\n# TITLE: Median\n# DESCRIPTION: A consensus ranking\n"
        "# DATA TYPE: {1}\n# MODIFICATION TYPE: induced\n# RELATES TO: \n# RELATED FILES: \n"
        "# PUBLICATION DATE: \n# MODIFICATION DATE: \n# NUMBER ALTERNATIVES: {0}\n"
        "# NUMBER VOTERS: 1\n# NUMBER UNIQUE ORDERS: 1\n",
        positions.size(), ranking_of(median).has_ties() ? "toc" : "soc", name));
    // Alternatives are numbers. Whole numbers from 1 on serve as they are.
    bool keeps_names = true;
    for (Element i = 0; std::cmp_less(i, positions.size()); ++i) {
        keeps_names &= problem.sources.number(i) >= 1;
    }
    auto const number = [&](Element i) { return keeps_names ? *problem.sources.number(i) : i + 1; };
    for (Element i = 0; std::cmp_less(i, positions.size()); ++i) {
        auto const known = vocabulary.labels.find(problem.sources[i]);
        auto label = known == vocabulary.labels.end() ? problem.sources[i] : known->second;
        std::ranges::replace_if(
            label, [](unsigned char byte) { return byte < ' '; }, ' ');
        file.write(fmt::format("# ALTERNATIVE NAME {}: {}\n", number(i), label));
    }
    std::string_view separator = "1: ";
    for (auto const& group : ranking_of(median).groups()) {
        std::vector<std::int64_t> numbers(group.size());
        std::ranges::transform(group, numbers.begin(), number);
        auto const listed = fmt::format("{}", fmt::join(numbers, ","));
        file.write(std::exchange(separator, ","));
        file.write(group.size() > 1 ? "{" + listed + "}" : listed);
    }
    file.write("\n");
}

}  // namespace

Inputs read_preflib(InputFile& file, ReadingNotes& notes) {
    return only(read_orders(file, false, notes));
}

// Alternatives from 1 to N are the columns of plain rows, which mix with rows from other files.
Inputs read_strict_preflib(InputFile& file, ReadingNotes& notes) {
    auto input = read_orders(file, true, notes);
    auto& orders = std::get<RankingRows>(input.content);
    ElementNames const names(orders.items);
    std::vector<Element> numbers;
    for (Element i = 0; std::cmp_less(i, names.size()); ++i) {
        numbers.push_back(names.find(std::exchange(orders.items[i], names[i])));
    }
    for (auto& order : orders.rankings) {
        std::ranges::for_each(order.items, [&](Element& item) { item = numbers[item]; });
    }
    rankings_to_images(input);
    if (names.are_counted() && names.number(0) == 1) {
        std::get<ImageRows>(input.content).columns.clear();
    }
    input.holds_rankings = true;
    return only(std::move(input));
}

void check_fits_preflib(NumberedProblem const& problem) {
    if (!problem.targets.are_numbers()) {
        throw InputError(
            "PrefLib's files hold rankings, but the targets are not positions. Write a .tsv");
    }
}

void write_soc(OutputFile& file, WrittenMedian const& median) {
    if (ranking_of(median).has_ties()) {
        throw InputError("this median has ties, which a .soc cannot hold. Write a .toc or a .tsv");
    }
    write_order(file, median, "soc");
}

void write_toc(OutputFile& file, WrittenMedian const& median) {
    write_order(file, median, "toc");
}

}  // namespace epitome::io
