"""How often translations obey each rule of a language, judged from glossed reference trees."""
