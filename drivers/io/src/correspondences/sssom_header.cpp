#include "correspondences/sssom_header.hpp"

#include <optional>

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include "core/text.hpp"
#include "correspondences/cells/cells.hpp"

namespace epitome::io {
namespace {

/// The lines of one key, with all others blanked.
std::string lines_of_key(std::string_view metadata, std::string const& key) {
    std::string yaml;
    std::optional<std::size_t> key_indent;
    for (LineReader lines(metadata); auto const line = lines.next();) {
        auto const indent = line->find_first_not_of(' ');
        if (trimmed(*line).starts_with(key + ':')) {
            key_indent = indent;
        } else if (key_indent && indent <= *key_indent && line->find_first_of("#}") != indent) {
            break;
        }
        yaml += key_indent ? *line : "";
        yaml += '\n';
    }
    return yaml;
}

/// Nothing unless the text is one YAML map with a curie_map. Many files have free comments among
/// their keys, and then each key is read alone.
std::optional<YAML::Node> whole_map(std::string const& yaml) {
    try {
        auto const documents = YAML::LoadAll(yaml);
        if (documents.size() == 1 && documents.front().IsMap() && documents.front()["curie_map"]) {
            return documents.front();
        }
        return std::nullopt;
    } catch (YAML::Exception const&) {
        return std::nullopt;
    }
}

SssomMetadata parse_metadata(std::string const& yaml, Path const& file) {
    auto whole = whole_map(yaml);
    auto const value_of = [&](std::string const& key) {
        return (whole ? *whole : YAML::Load(lines_of_key(yaml, key)))[key];
    };
    SssomMetadata metadata;
    try {
        for (auto const& entry : value_of("curie_map")) {
            metadata.prefixes.emplace(entry.first.as<std::string>(),
                                      entry.second.as<std::string>());
        }
        metadata.subject_type = value_of("subject_type").as<std::string>("");
        metadata.object_type = value_of("object_type").as<std::string>("");
    } catch (YAML::Exception const& error) {
        throw InputError({file.string(), static_cast<std::size_t>(error.mark.line + 1)},
                         fmt::format("the curie_map is not a YAML map of prefixes: {}", error.msg));
    }
    return metadata;
}

}  // namespace

SssomBlocks split_blocks(std::string_view text) {
    SssomBlocks blocks{.table = text};
    constexpr std::size_t bytes_sampled = 1 << 20;
    std::string_view const padding =
        text.substr(0, bytes_sampled).find('\t') == std::string_view::npos ? ",;" : "";
    for (LineReader lines(text); auto const line = lines.next();) {
        // Spreadsheets pad these lines with empty cells, and quote some.
        auto content = trimmed(line->substr(0, line->find_last_not_of(padding) + 1));
        bool const is_quoted = content.starts_with("\"#") && content.ends_with('"');
        content = is_quoted ? content.substr(1, content.size() - 2) : content;
        content = content.starts_with("```") ? "" : content;  // As text copied from Markdown has.
        if (!content.empty() && !content.starts_with('#')) {
            break;
        }
        for (std::size_t i = 1; i < content.size(); i += is_quoted && content[i] == '"' ? 2 : 1) {
            blocks.metadata += content[i];
        }
        blocks.metadata += '\n';
        blocks.table = lines.rest();
        blocks.table_line = lines.number() + 1;
    }
    return blocks;
}

SssomMetadata metadata_of(SssomBlocks const& blocks, Path const& path) {
    auto own = parse_metadata(blocks.metadata, path);
    for (auto const* const ending : {".sssom.yml", ".sssom.yaml", ".yml", ".yaml"}) {
        auto const beside = Path(path).replace_extension(ending);
        if (std::error_code ignored; own.prefixes.size() == built_in_prefixes().size() &&
                                     std::filesystem::is_regular_file(beside, ignored)) {
            return parse_metadata(read_text(beside) + '\n' + blocks.metadata, beside);
        }
    }
    return own;
}

}  // namespace epitome::io
