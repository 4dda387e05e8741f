name: my-app
