#include "epitome/jobs/table_options.hpp"

#include <limits>

#include "core/names.hpp"
#include "io/read_options.hpp"

namespace epitome::io {
namespace {

struct SeparatorName {
    std::string_view name;
    char separator;
};

constexpr SeparatorName separator_names[] = {
    {"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"\\t", '\t'}, {"space", ' '}};

char parse_separator(std::string_view word) {
    bool const is_itself = word.size() == 1 && word.find_first_of("\"\r\n") == word.npos;
    return is_itself ? word.front() : find_by_name(separator_names, "separator", word).separator;
}

}  // namespace

Options options_of(ReadOptions& reading) {
    constexpr double most_lines = std::numeric_limits<std::int32_t>::max();
    return Options{
               {"header", reading.header, "The first line names the columns"},
               {.name = "no-header",
                .field =
                    OptionField::taking<bool>([&](bool is_data) { reading.header = !is_data; }),
                .help = "The first line is data",
                .excludes = "header"},
               {"skip", reading.skip_lines, "Lines above the table", "N", 0, most_lines},
               {"skip-footer", reading.skip_footer, "Lines below the table", "N", 0, most_lines},
               {"separator", OptionField::taking<std::string>([&](auto const& word) {
                    reading.separator = parse_separator(word);
                }),
                "Between cells: a character, tab or space", "CHAR"},
           } +
           epitome::options_of(reading.cells);
}

}  // namespace epitome::io
