#include "epitome/jobs/table_options.hpp"

#include <utility>

#include "core/names.hpp"
#include "core/text.hpp"
#include "table/categories.hpp"

namespace epitome {
namespace {

template <class Value>
struct Choice {
    std::string_view name;
    Value value;
};

using DateOrder = CellOptions::DateOrder;

constexpr Choice<char> decimal_marks[] = {{"point", '.'}, {"comma", ','}};
constexpr Choice<DateOrder> date_orders[] = {{"day-first", DateOrder::day_first},
                                             {"month-first", DateOrder::month_first}};

char parse_decimal_mark(std::string_view word) {
    bool const is_itself = word == "." || word == ",";
    return is_itself ? word.front() : find_by_name(decimal_marks, "decimal mark", word).value;
}

std::pair<std::string, double> parse_column_weight(std::string_view setting) {
    auto const equals = setting.rfind('=');
    auto const weight = parse_number(trimmed(setting.substr(equals + 1)));
    if (equals == std::string_view::npos || !weight) {
        throw InputError("a column's weight is COL=NUMBER, such as age=2, not " + excerpt(setting));
    }
    return {std::string(setting.substr(0, equals)), *weight};
}

/// A list is typed with commas, which also cut a name such as "Age, years" into pieces. So a piece
/// without a weight belongs to the next one.
void set_column_weights(Selection& selection, std::vector<std::string> const& pieces) {
    selection.weights.clear();
    std::string setting;
    for (auto const& piece : pieces) {
        setting += (setting.empty() ? "" : ",") + piece;
        if (piece.find('=') != std::string::npos || &piece == &pieces.back()) {
            selection.weights.push_back(parse_column_weight(std::exchange(setting, "")));
        }
    }
}

}  // namespace

Options options_of(Selection& selection) {
    return {
        {"columns", selection.columns, "Use only these columns", "COL"},
        {"ignore", selection.ignore, "Leave these columns out", "COL"},
        {"categorical", selection.categorical, "Take these columns' values as categories", "COL"},
        {.name = "weights",
         .field = OptionField::taking<std::vector<std::string>>(
             [&](auto const& pieces) { set_column_weights(selection, pieces); }),
         .help = "Make a column count more or less than 1",
         .placeholder = "COL=W",
         .flag = "weight"},
        {"group", selection.group,
         "Rows with one value belong in one part; with A,B, those that share either", "COL"},
        {.name = "blank-groups",
         .field = OptionField::taking<std::string>(
             [&](auto const& word) { selection.frees_blank_groups = word == "free"; }, "together"),
         .help = "Whether the rows without a group form one",
         .placeholder = "WORD",
         .choices = {"together", "free"}},
        {"apart", selection.apart,
         "Rows with one value belong in different parts, as far as there are parts", "COL"},
        {"stratify", selection.stratify,
         "Each part is due its share of each class, or with A,B of each combination", "COL"},
        {"target", selection.target,
         "What a model is to predict. It is no feature, and holdout balances how hard the rows are "
         "to predict",
         "COL"},
        {.name = "metric",
         .field = OptionField::taking<std::string>(
             [&](auto const& word) { selection.uses_cosine = word == "cosine"; }, "euclidean"),
         .help = "How rows are compared; embeddings go by their angle",
         .placeholder = "NAME",
         .choices = {"euclidean", "cosine"}},
        {"order", selection.order, "The parts follow one another in this column, such as a date",
         "COL"},
        {"id", selection.id, "Names the rows, and is no feature. Labels are matched to rows by it",
         "COL"},
    };
}

Options options_of(CellOptions& cells) {
    return {
        {"decimal", OptionField::taking<std::string>([&](auto const& word) {
             cells.decimal = parse_decimal_mark(word);
         }),
         "point or comma, for cells like 1,234", "MARK"},
        {"dates", OptionField::taking<std::string>([&](auto const& word) {
             cells.dates = find_by_name(date_orders, "date order", word).value;
         }),
         "day-first or month-first, for cells like 01/02/2024", "ORDER"},
        {"missing", cells.missing, "More marks of a missing cell", "WORD"},
    };
}

Option copies_option(bool& frees_copies) {
    return {
        .name = "copies",
        .field = OptionField::taking<std::string>(
            [&](auto const& word) { frees_copies = word == "free"; },
            frees_copies ? "free" : "together"),
        .help = "Whether copies and near copies that chance does not explain belong in one part",
        .placeholder = "WORD",
        .choices = {"together", "free"}};
}

std::vector<std::int32_t> apart_codes(NamedTable const& table, Selection const& selection) {
    return selection.apart.empty()
               ? std::vector<std::int32_t>()
               : codes_with_free_blanks(categories_of(column_of(table, selection.apart)));
}

}  // namespace epitome
