# Writes the calls that a Ruby program makes, as rows for `bench.calls --traced`.
#
#     cd REPOSITORY
#     TRUTH=truth.jsonl ruby -r /path/to/ruby.rb -Ilib -Itest -e 'Dir["test/**/*_test.rb"].each { load _1 }'
#
# A call counts when its line spells the method's name, or `new` for a constructor. That leaves out
# operators, `super`, `send` and callbacks from Ruby itself.

require "json"
require "set"

module CallTruth
  ROOT = "#{Dir.pwd}/"
  OUTPUT = File.expand_path(ENV.fetch("TRUTH"))
  CALLS = Set.new
  PATHS = Hash.new do |known, path|
    full = File.expand_path(path, ROOT)
    known[path] = (full.delete_prefix(ROOT) if full.start_with?(ROOT) && File.file?(full))
  end
  # Ruby reports the methods that `attr_reader` makes as C functions, but knows where they are.
  ATTRIBUTES = Hash.new do |known, (owner, name)|
    known[[owner, name]] = owner.instance_method(name).source_location
  rescue NameError
    nil
  end

  TRACE = TracePoint.new(:call, :c_call) do |call|
    if call.event == :call
      from = caller_locations(2, 1)&.first
      path, line = from&.path, from&.lineno
    else
      path, line = call.path, call.lineno
    end
    next unless path && PATHS[path]

    place = call.event == :call ? [call.path, call.lineno] : ATTRIBUTES[[call.defined_class, call.method_id]]
    # RSpec's `let` makes two methods: its own, which remembers the value, and above it the block.
    if place&.first&.end_with?("/memoized_helpers.rb")
      place = call.self.method(call.method_id).super_method&.source_location || place
    end
    CALLS << [PATHS[path], line, call.callee_id, call.method_id, place, call.event == :c_call]
  end

  def self.rows
    sources = Hash.new { |known, path| known[path] = File.read(ROOT + path).scrub.lines }
    CALLS.filter_map do |path, line, called, name, (target, target_line), is_attribute|
      word = called == :initialize ? "new" : called.to_s.delete_suffix("=")
      text = sources[path][line - 1].to_s.sub(/\bdef\s+[\w.]+/, "")
      next unless word.match?(/\A\w/) && text.match?(/(?<![\w@$])(?<![^:]:)#{Regexp.escape(word)}(?![\w?])/)

      # Forwardable does not say where a delegator was declared.
      next if target&.end_with?("/forwardable.rb")

      home = target && PATHS[target]
      if is_attribute && home # Its line is where `attr_reader` stands, whose list may go on.
        name = name.to_s.delete_suffix("=")
        target_line += sources[home].drop(target_line - 1).index { _1.match?(/:#{name}\b/) } || 0
      end
      { path: path, line: line, name: name, target: home ? "#{home}:#{target_line}" : "elsewhere" }
    end
  end

  # Registered first, so it runs after the test framework's own `at_exit`.
  main = Process.pid
  at_exit do
    TRACE.disable
    File.write(OUTPUT, rows.map { "#{JSON.generate(_1)}\n" }.uniq.sort.join) if Process.pid == main
  end
  TRACE.enable
end
