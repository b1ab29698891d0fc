// Speaks the protocol of ../engines.py.
using System;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;

class Extract {
    static void Main() {
        for (string line; (line = Console.ReadLine()) != null;) {
            var words = line.Split(' ').Select(word => Encoding.UTF8.GetString(Convert.FromBase64String(word)));
            var regex = new Regex(words.First());
            Console.WriteLine(string.Join(" ", words.Skip(1).Select(text => Values(regex, text))));
        }
    }

    static string Values(Regex regex, string text) {
        var values = regex.Matches(text).Cast<Match>()
            .Select(match => (match.Groups.Cast<Group>().Skip(1).FirstOrDefault(group => group.Success) ?? match).Value);
        return string.Concat(values.Select(value => Convert.ToBase64String(Encoding.UTF8.GetBytes(value)) + ","));
    }
}
