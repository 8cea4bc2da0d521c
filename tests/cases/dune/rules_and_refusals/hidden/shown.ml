let text = Secret.text
